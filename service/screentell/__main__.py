from screentell.cli import main

main()
