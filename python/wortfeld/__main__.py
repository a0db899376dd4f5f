from wortfeld.cli import main

main()
