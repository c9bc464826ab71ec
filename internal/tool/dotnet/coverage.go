package dotnet

import "github.com/greenproof/greenproof/internal/tool"

var measuring = tool.Measuring{
	Languages: []tool.Measured{{
		Language:    Language,
		Advice:      "Run `dotnet test` with `--collect \"XPlat Code Coverage\"`, and upload its XML as an artifact named `coverage`.",
		LocalAdvice: "Run `dotnet test` with `--collect \"XPlat Code Coverage\"`.",
	}},
	Generated: `.*\.(?:[Dd]esigner|g|g\.i)\.(?:cs|vb)`,
}
