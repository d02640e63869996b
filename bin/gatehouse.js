#!/usr/bin/env node
import '../dist/infrastructure/main.js';
