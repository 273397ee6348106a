"""Linear Representation Ensembles (Li et al. 2016): the equations, and the three variants."""
