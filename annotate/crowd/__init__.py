"""A crowd: people from a platform such as Prolific, who arrive by one link and claim their own items."""
