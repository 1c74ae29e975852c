from gdlecture.cli.commands import main

main()
