apiVersion: v2
name: screentell
description: Summarises screens and narrates screen recordings.
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
