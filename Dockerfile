FROM python:3.11-slim

WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY app app
COPY graphs graphs
COPY migrations migrations
COPY prompts prompts
RUN pip install --no-cache-dir --constraint constraints.txt .

RUN useradd --uid 10001 --home-dir /data --create-home ayumi
USER 10001
WORKDIR /data

# A container must listen on all of its interfaces. Publish the port on the host's loopback alone.
ENV AYUMI_ALLOW_KEYLESS=1 AYUMI_DATA_DIR=/data TZ=Asia/Tokyo
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
CMD ["ayumi", "serve", "--host", "0.0.0.0", "--port", "8000"]
