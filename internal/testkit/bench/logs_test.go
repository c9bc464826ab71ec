package main

import (
	"io"
	"testing"

	"github.com/greenproof/greenproof/internal/cli"
)

// BenchmarkLogs reads the logs in this process, for the profile that guides the compiler.
func BenchmarkLogs(b *testing.B) {
	inputs := &bench{dir: b.TempDir()}
	for _, log := range logsOf(160 * mib) {
		in, err := inputs.generate(log.file, log.write)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(log.file, func(b *testing.B) {
			b.SetBytes(in.size)
			for b.Loop() {
				process := cli.Process{Stdout: io.Discard, Stderr: io.Discard, Getenv: func(string) string { return "" }}
				if code := cli.Main([]string{"read", in.path}, process); code != 0 {
					b.Fatalf("a green log gave the exit code %d", code)
				}
			}
		})
	}
}
