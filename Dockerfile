# Untested. docs/reference/service.md says how to run it.
FROM debian:12-slim AS build
COPY . /src
RUN /src/scripts/package

FROM debian:12-slim
COPY --from=build /src/build/packages/*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/*.deb bubblewrap git poppler-data poppler-utils tini \
 && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
 && useradd --create-home --uid 1000 crew && install -d -o crew -g crew -m 700 /home/crew/.openclaw
USER crew
WORKDIR /home/crew
VOLUME /home/crew/.openclaw
EXPOSE 18789
ENTRYPOINT ["tini", "--", "crewd"]
CMD ["gateway"]
