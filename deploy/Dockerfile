# The weir command. See docs/operations.md.
#   docker build -f deploy/Dockerfile -t weir .

FROM eclipse-temurin:25-jdk AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    archive=$(scripts/package) && mkdir /opt/weir && tar -xzf "$archive" -C /opt/weir --strip-components=1

FROM eclipse-temurin:25-jre
COPY --from=build /opt/weir /opt/weir
# The first start trains the AOT cache, which fits only the Java that it was trained on.
RUN /opt/weir/bin/weir --version && test -s /opt/weir/cache/weir.aot && \
    install -d -o 10001 -g 10001 /var/lib/weir

ENV PATH=/opt/weir/bin:$PATH
# Refuses a pipeline that would keep error records or its progress on the container's own disk.
ENV WEIR_EPHEMERAL_DISK=true
# The rest is for the JVM itself, and for the buffers of sockets and compression.
ENV JAVA_OPTS=-XX:MaxRAMPercentage=60

USER 10001:10001
WORKDIR /var/lib/weir
EXPOSE 9090
ENTRYPOINT ["weir"]
CMD ["--help"]
