package fakehub

import (
	"net/http"
	"strconv"
	"time"
)

// RateLimit is what is left of the hour's requests.
type RateLimit struct {
	Remaining int
	Reset     time.Time
}

// hourlyQuota is that of a workflow's token.
const hourlyQuota = 1000

// apply charges for an answer, or refuses the request once the quota is spent.
func (l *RateLimit) apply(serve func() answer) answer {
	if l == nil {
		return serve()
	}
	if !time.Now().Before(l.Reset) {
		l.Remaining, l.Reset = hourlyQuota, time.Now().Add(time.Hour)
	}
	if l.Remaining == 0 {
		return l.stamp(refusal(http.StatusForbidden, "API rate limit exceeded for installation"))
	}
	a := serve()
	if a.status != http.StatusNotModified {
		l.Remaining--
	}
	return l.stamp(a)
}

func (l *RateLimit) stamp(a answer) answer {
	a.header.Set("X-Ratelimit-Remaining", strconv.Itoa(l.Remaining))
	a.header.Set("X-Ratelimit-Reset", strconv.FormatInt(l.Reset.Unix(), 10))
	return a
}
