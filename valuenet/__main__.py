from valuenet.cli import main

main()
