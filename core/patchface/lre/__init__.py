"""Linear Representation Ensembles (Li et al., 2016). Equation numbers are the paper's."""
