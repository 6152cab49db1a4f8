from dance_museum.cli import main

main(prog_name="dance-museum")
