"""Which protocol to deploy: `./weir advise`. docs/advice.md describes it."""
