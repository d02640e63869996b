# Two nodes on a PostgreSQL database of yours. Set the image and the public URL. See docs/containers.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gatehouse
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: gatehouse }
  template:
    metadata:
      labels: { app.kubernetes.io/name: gatehouse }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The delay, the grace, and five seconds to close the stores.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: gatehouse
          image: registry.example.com/gatehouse:0.1.0
          ports:
            - { name: http, containerPort: 8700 }
          env:
            - { name: GATEHOUSE_PUBLIC_URL, value: 'https://gateway.example.com' }
            - { name: GATEHOUSE_SHUTDOWN_DELAY, value: 10s }
            - { name: GATEHOUSE_SHUTDOWN_GRACE, value: 30s }
            - { name: GATEHOUSE_DATABASE_FILE, value: /run/secrets/gatehouse/database }
            - { name: GATEHOUSE_MASTER_KEY_FILE, value: /run/secrets/gatehouse/master-key }
            - { name: GATEHOUSE_ADMIN_TOKEN_FILE, value: /run/secrets/gatehouse/admin-token }
          volumeMounts:
            - { name: secrets, mountPath: /run/secrets/gatehouse, readOnly: true }
          # A node listens only once it has replayed the configuration.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 3
            timeoutSeconds: 3
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            # Request bodies alone may take 512 MiB, by --max-held-bytes.
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
      volumes:
        - name: secrets
          secret: { secretName: gatehouse, defaultMode: 288 } # 0440
---
apiVersion: v1
kind: Service
metadata:
  name: gatehouse
spec:
  selector: { app.kubernetes.io/name: gatehouse }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gatehouse
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: gatehouse }
