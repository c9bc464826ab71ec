package php

import "github.com/greenproof/greenproof/internal/tool"

var measuring = tool.Measuring{
	Languages: []tool.Measured{{
		Language:    Language,
		Advice:      "Run the tests with `--coverage-clover clover.xml`, and upload that file as an artifact named `coverage`.",
		LocalAdvice: "Run the tests with `--coverage-clover clover.xml`.",
	}},
}
