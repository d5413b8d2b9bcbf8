from brevi.cli import main

main()
