FROM python:3.12-slim AS build

# "cluster" adds the PostgreSQL and S3 drivers.
ARG EXTRAS=""
WORKDIR /source
COPY . .
RUN python -m venv /opt/patchface \
    && /opt/patchface/bin/pip install --no-cache-dir --constraint requirements.lock ".${EXTRAS:+[$EXTRAS]}"

# Files in weights/, beside this one, spare the download. Their sums are checked all the same.
RUN /opt/patchface/bin/patchface weights pull weights \
    && install -D --mode 644 --target-directory /opt/patchface/weights weights/*.onnx


FROM python:3.12-slim

RUN useradd --uid 10001 --home-dir /data --no-create-home patchface \
    && install --directory --owner patchface --mode 700 /data
COPY --from=build /opt/patchface /opt/patchface
ENV PATH=/opt/patchface/bin:$PATH \
    PATCHFACE_HOME=/data \
    PATCHFACE_HOST=0.0.0.0 \
    PATCHFACE_PORT=8000 \
    PATCHFACE_WEIGHTS=/opt/patchface/weights
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PATCHFACE_PORT'])); c.request('GET', '/ready'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["patchface"]
CMD ["serve"]
