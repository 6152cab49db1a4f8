"""The standard body made visible: posters, the player's stream and GLB."""
