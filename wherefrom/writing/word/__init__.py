"""Word drafts, read down to the letter so that the same file can be handed back."""
