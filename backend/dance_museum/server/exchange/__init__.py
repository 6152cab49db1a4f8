"""What other archives need: downloads, the change feed, OAI-PMH, oEmbed, citations and the API's description."""
