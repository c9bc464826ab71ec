package text

import (
	"errors"
	"io"

	"github.com/greenproof/greenproof/internal/evidence"
)

// LimitError says which limit a source passed.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// Problem describes the error that stopped the reading of a source.
func Problem(origin evidence.Origin, err error) evidence.Problem {
	if limit, ok := errors.AsType[LimitError](err); ok {
		return evidence.Problem{Origin: origin, Kind: evidence.OverLimit, Detail: string(limit)}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return evidence.Problem{Origin: origin, Kind: evidence.Malformed, Detail: "it is cut off"}
	}
	return evidence.Problem{Origin: origin, Kind: evidence.Malformed, Detail: err.Error()}
}
