from gdlecture.cli import main

main()
