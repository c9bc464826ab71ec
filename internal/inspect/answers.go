package inspect

import (
	"context"

	"github.com/greenproof/greenproof/internal/rules"
)

func inspectAnswers(context.Context, *rules.Facts, Trees) error { return nil }
