package rust

import "github.com/greenproof/greenproof/internal/tool"

var measuring = tool.Measuring{
	Languages: []tool.Measured{{
		Language:    Language,
		Advice:      "Run `cargo llvm-cov --lcov --output-path lcov.info`, and upload that file as an artifact named `coverage`.",
		LocalAdvice: "Run `cargo llvm-cov --lcov --output-path lcov.info`.",
	}},
}
