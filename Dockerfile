FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY bin bin
COPY package.json LICENSE ./
RUN ln -s /app/bin/gatehouse.js /usr/local/bin/gatehouse && install -d -o node -g node -m 700 /data
# The user node, by number, which lets Kubernetes see that it is not root.
USER 1000:1000
ENV GATEHOUSE_HOST=0.0.0.0 GATEHOUSE_DATA_DIR=/data
VOLUME /data
EXPOSE 8700
ENTRYPOINT ["gatehouse"]
CMD ["serve"]
