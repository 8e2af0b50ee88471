FROM python:3.11-slim

# The CPU build of torch saves about 3 GB. The GPU worker leaves this empty to get the CUDA build.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 WHEREFROM_HOME=/data HF_HOME=/models

COPY requirements.txt /source/
RUN pip install ${TORCH_INDEX:+--index-url $TORCH_INDEX} --no-deps "$(grep '^torch==' /source/requirements.txt)" \
    && pip install --requirement /source/requirements.txt
COPY . /source/
RUN pip install --no-deps /source \
    && useradd --uid 1000 --create-home wherefrom \
    && install -d -o wherefrom -m 700 /data /models /secrets

USER wherefrom
WORKDIR /data
EXPOSE 8000
CMD ["wherefrom", "serve", "--host", "0.0.0.0"]
