// Hearth is a local-first coding agent.
package main

import (
	"os"

	"hearth/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
