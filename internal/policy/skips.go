package policy

import "time"

// Skips holds the skipped tests that the maintainers accept.
type Skips struct {
	Allow []Allowance `yaml:"allow"`
}

// Allowance accepts the skips whose name or reason matches.
type Allowance struct {
	Match NameGlob `yaml:"match"`
	Why   string   `yaml:"why"`
	// Until is the last day on which it holds. The zero value never expires.
	Until time.Time `yaml:"until"`
}

// Expired reports whether the allowance's last day is over.
func (a Allowance) Expired(now time.Time) bool {
	return !a.Until.IsZero() && !now.Before(a.Until.AddDate(0, 0, 1))
}

// Find returns the allowance that matches any of a skip's names and reasons.
// It returns an expired one only when no other matches.
func (s Skips) Find(now time.Time, texts ...string) (found Allowance, ok bool) {
	for _, allowance := range s.Allow {
		if !allowance.Match.Matches(texts...) {
			continue
		}
		if !allowance.Expired(now) {
			return allowance, true
		}
		found, ok = allowance, true
	}
	return found, ok
}
