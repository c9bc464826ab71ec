ARG BUILDER=docker.io/library/golang:1.26

FROM ${BUILDER} AS build
WORKDIR /src
COPY go.mod go.sum ./
COPY cmd cmd
COPY internal internal
# Empty means the builder's own. A release cross-compiles, so it needs no emulation.
ARG GOARCH=""
ARG VERSION=""
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false \
    -ldflags "-s -w -X $(go list -m)/internal/cli.release=${VERSION}" \
    -o /out/greenproof ./cmd/greenproof && mkdir -m 1777 /out/tmp

# A Docker action must run as root and must set no working directory.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /
ENTRYPOINT ["/greenproof"]
