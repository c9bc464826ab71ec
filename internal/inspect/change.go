package inspect

import (
	"context"

	"github.com/greenproof/greenproof/internal/rules"
)

func inspectChange(context.Context, *rules.Facts, Trees) error { return nil }
