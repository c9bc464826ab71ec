ARG BUILDER=docker.io/library/golang:1.26

# Go cross-compiles, so the builder never needs emulation.
FROM --platform=${BUILDPLATFORM:-linux} ${BUILDER} AS build
WORKDIR /src
COPY go.mod go.sum ./
COPY cmd cmd
COPY internal internal
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOOS=linux GOARCH=${TARGETARCH} go build -trimpath -buildvcs=false \
    -ldflags "-s -w -X $(go list -m)/internal/cli.release=${VERSION}" \
    -o /out/greenproof ./cmd/greenproof && mkdir -m 1777 /out/tmp

# A Docker action must run as root and must set no working directory.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /
ENTRYPOINT ["/greenproof"]
