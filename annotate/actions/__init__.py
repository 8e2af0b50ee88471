"""Every change to a study, as one function named by a verb."""
