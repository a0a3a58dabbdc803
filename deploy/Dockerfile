# npm fetches the phones' engine into the wheel, and stays out of the image.
FROM python:3.11-slim-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends npm
COPY . /src
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /dist /src

FROM python:3.11-slim-bookworm
# pg_dump makes the backups. Its version must not be older than the server's in compose.yaml.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client-15 \
    libfribidi0 fonts-noto-cjk fonts-noto-core && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt
COPY --from=build /dist /dist
RUN pip install --no-cache-dir --no-deps /dist/*.whl && useradd --system slamopolis && install -d -m 700 -o slamopolis /data
USER slamopolis
ENV SLAMOPOLIS_DATA=/data
ENTRYPOINT ["slamopolis"]
CMD ["serve", "--host", "0.0.0.0"]
