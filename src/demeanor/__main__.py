from demeanor.cli import main

main()
