# Publishes the packages and the images for a tag such as v1.2.3. See docs/install.md.
name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  packages:
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build on the image's Debian base
        run: |
          docker build --file docker/Dockerfile --target builder --tag builder .
          docker cp "$(docker create builder):/packages" packages
      - name: Try the tarball, under the name that the Action asks for
        run: |
          name=faultline-${GITHUB_REF_NAME#v}-linux-$(uname -m)
          tar --extract --file "packages/$name.tar.gz"
          "$name/bin/faultline" triage examples/pytest.log
      - name: Publish
        working-directory: packages
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum faultline* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes faultline* SHA256SUMS

  images:
    needs: packages
    if: vars.IMAGE_REGISTRY != ''
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    strategy:
      fail-fast: false
      matrix:
        include:
          - {flavour: cpu, suffix: ""}
          - {flavour: cuda, suffix: -cuda}
    env:
      REGISTRY: ${{ vars.IMAGE_REGISTRY }}
      FLAVOUR: ${{ matrix.flavour }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build and try
        run: |
          docker build --file docker/Dockerfile --build-arg "FLAVOUR=$FLAVOUR" --tag faultline \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker run --rm --interactive faultline triage - < examples/pytest.log
      - name: Publish
        env:
          USERNAME: ${{ vars.IMAGE_REGISTRY_USER || github.actor }}
          PASSWORD: ${{ secrets.IMAGE_REGISTRY_PASSWORD || github.token }}
        run: |
          image=$REGISTRY/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}$SUFFIX
          docker login "$REGISTRY" --username "$USERNAME" --password-stdin <<< "$PASSWORD"
          docker tag faultline "$image"
          docker push "$image"
