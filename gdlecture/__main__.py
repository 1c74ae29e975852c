from gdlecture.cli.entry import main

main()
