"""Pictures, drawn from plain arrays and names. Users' text is never read as markup."""
