package dart

import "github.com/greenproof/greenproof/internal/tool"

var measuring = tool.Measuring{
	Languages: []tool.Measured{{
		Language:    Language,
		Advice:      "Run the tests with `--coverage`, and upload `lcov.info` as an artifact named `coverage`.",
		LocalAdvice: "Run the tests with `--coverage`.",
	}},
	Generated: `.*\.(?:g|freezed|mocks)\.dart`,
}
