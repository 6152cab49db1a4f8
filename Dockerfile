FROM node:22-slim AS node

FROM python:3.11-slim AS build
COPY --from=node /usr/local /opt/node
ENV PATH=/opt/museum/bin:$PATH:/opt/node/bin
WORKDIR /source
COPY constraints.txt .
# The default build of torch brings several GB of CUDA, which the museum does not use.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN python -m venv /opt/museum \
    && pip install --no-cache-dir --no-deps --index-url "$TORCH_INDEX" --constraint constraints.txt torch
COPY . .
RUN pip install --no-cache-dir --constraint constraints.txt '.[s3]'

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home museum && install -d -o museum -m 700 /data
COPY --from=build /opt/museum /opt/museum
ENV PATH=/opt/museum/bin:$PATH DANCE_MUSEUM_DATA_DIR=/data
USER museum
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["dance-museum"]
CMD ["serve", "--host", "0.0.0.0"]
