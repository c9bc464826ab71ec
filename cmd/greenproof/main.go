// Command greenproof accepts a green test result only on evidence.
package main

import (
	"os"

	"github.com/greenproof/greenproof/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], cli.Process{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv,
	}))
}
