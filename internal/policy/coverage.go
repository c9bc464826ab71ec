package policy

import (
	"reflect"
	"strconv"
	"strings"
)

// Coverage holds what is asked of the changed lines.
type Coverage struct {
	Min Percent `yaml:"min" doc:"change-unexecuted blocks when less than this percentage of the changed lines ran."`
}

// Percent is a number from 0 to 100.
type Percent float64

// MetBy reports whether part is at least this share of whole.
func (p Percent) MetBy(part, whole int) bool {
	return whole == 0 || float64(100*part)/float64(whole) >= float64(p)
}

func (p Percent) String() string { return strconv.FormatFloat(float64(p), 'f', -1, 64) + "%" }

// setPercent is setScalar for a Percent, which may be written with its sign.
func setPercent(value string, into reflect.Value) (want string) {
	number, err := strconv.ParseFloat(strings.TrimRight(value, " %"), 64)
	// A fraction such as 0.8 was meant as 80, and would let nearly anything pass.
	if inRange := number == 0 || 1 <= number && number <= 100; err != nil || !inRange {
		return "a percentage from 1 to 100, such as 80"
	}
	into.SetFloat(number)
	return ""
}
