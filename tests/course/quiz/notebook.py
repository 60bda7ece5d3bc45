# %% [markdown]
# # A quiz for the course's tests

# %%
import mlkit

mlkit.start()


# %%
def double(x):
    """Twice each entry."""
    ### BEGIN SOLUTION
    reference_only = 2 * x
    return reference_only
    ### END SOLUTION


# %%
mlkit.check("double")


# %%
def negate(x):
    """Each entry with its sign changed."""
    ### BEGIN SOLUTION
    return -x
    ### END SOLUTION


# %%
mlkit.check("negate")


# %%
def growth(start):
    return [float(double(start * n)[0]) for n in (1, 2, 3)]


mlkit.experiment(growth)

# %% [markdown]
# Why does doubling keep the order of the entries?

# %% [markdown] question="why" points=2
# BEGIN SOLUTION
# Model answer: two is positive.
# END SOLUTION
# BEGIN MARK SCHEME
# Rubric: both points for the sign.
# END MARK SCHEME

# %%
mlkit.finish()
