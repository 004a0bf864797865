"""A name or a comment leaves a file out only with evidence, and evidence is enough."""

import pytest

from defectscan.discovery.conventions import kind_by_name
from defectscan.discovery.headers import kind_by_content
from defectscan.pipeline.project import open_project
from defectscan.pipeline.survey import selection_of

CODE = "x = 1\n"
APACHE = "// Copyright 2020 The Shop Authors\n"
PYTEST = "def test_total():\n    assert total() == 1\n"


def reasons(project, paths, revision=None):
    with open_project(project.path, revision) as opened:
        rules = selection_of(opened)
        return {
            path: rules.by_name(path) or rules.by_content(path, opened.tree.read(path, 1 << 20))
            for path in paths
        }


def test_hand_written_code_is_not_left_out_for_a_name(folder):
    paths = """app/Models/Vendor/Pay.php k8s/pods/evict.py ios/Pods/View.swift target/arm/cpu.c
        app/ab_tests/assign.py app/LabTests/Order.cs app/models/lab_test.rb lib/ab_test.rb
        app/helpers/speed_test_helper.rb app/controllers/tests/results_controller.rb
        app/models/product_spec.rb src/SpeedTest.java net/speed_test.py cli/commands/test.py
        src/test-runner.ts src/ab_test_utils.py internal/vendor/invoice.go vendor/models.py
        app/services/third_party/stripe.rb external/client.go deps/resolver.py Lib/venv/make.py
        src/vendor/vendor.service.ts src/vendors/list.js apps/vendor/main.ts build/lib/task.ts
        src/dist/normal.js src/find-min.js src/create-bundle.js lib/user_generated.py
        src/form.designer.ts src/crypto/e2e/keys.ts spec/parser.go src/spec/parser.ts
        src/hit_test.cc src/HitTest.cpp src/spec-utils.ts i18n/messages.cy.js
        carthage/history.py api/Vendor/Invoice.cs""".split()
    others = ["Cargo.toml", "package.json", "apps/vendor/package.json", "api/Api.csproj"]
    folder.write(dict.fromkeys([*paths, *others], APACHE + CODE))
    folder.write({f"app/ab_tests/tests/test_{n}.py": PYTEST for n in range(3)})
    assert reasons(folder, paths) == dict.fromkeys(paths)


@pytest.mark.parametrize(
    ("kind", "path", "evidence"),
    [
        ("vendored", "api/vendor/x/a.go", {"api/go.mod": ""}),
        ("vendored", "api/vendor/x/a.go", {"api/vendor/modules.txt": ""}),
        ("vendored", "site/Vendor/x/A.php", {"site/composer.json": ""}),
        ("vendored", "ios/Pods/X/a.m", {"ios/Podfile": ""}),
        ("vendored", "src/third_party/x/a.py", {"src/third_party/x/LICENSE.txt": ""}),
        ("vendored", "external/x/a.go", {"external/x/COPYING": ""}),
        ("vendored", "deps/x/a.erl", {"rebar.config": ""}),
        ("vendored", "env/bin/a.py", {"env/pyvenv.cfg": ""}),
        ("vendored", "src/vendor/a.js", {"src/vendor/b.js": "/* Copyright 2009 Plot Ltd */"}),
        ("generated", "core/target/A.java", {"core/pom.xml": ""}),
        ("generated", "target/debug/build/out.rs", {"Cargo.toml": ""}),
        ("generated", "build/lib/shop/a.py", {"setup.py": ""}),
        ("generated", "web/dist/a.js", {"web/package.json": ""}),
        ("test", "cart_test.py", {"cart.py": CODE}),
        ("test", "cart_test.py", {"cart_test.py": PYTEST}),
        ("test", "CartTest.java", {"CartTest.java": "import org.junit.Test;"}),
        ("test", "test-cart.js", {"test-cart.js": "const assert = require('assert');"}),
        ("test", "cart_tests/shop.py", {f"cart_tests/{name}.py": PYTEST for name in "ab"}),
        ("test", "shop-test/Fake.java", {"shop-test/pom.xml": "", "shop-core/pom.xml": ""}),
        ("test", "web/e2e/pages.ts", {"web/package.json": ""}),
        ("test", "shoptest/run.go", {"shoptest/run.go": "func Run(t *testing.T) {}"}),
        ("test", "src/checks.rs", {"src/lib.rs": "#[cfg(test)]\nmod checks;"}),
        ("test", "src/a/b/c.rs", {"src/a.rs": "#[cfg(all(test, unix))] pub(crate) mod b;"}),
        ("test", "src/a/b/mod.rs", {"src/a/mod.rs": "#[cfg(test)]\n#[macro_use]\nmod b;"}),
        ("test", "src/b.rs", {"src/main.rs": '#[cfg(test)]\n#[path = "b.rs"]\nmod tests;'}),
        ("test", "src/b.rs", {"src/b.rs": "//! Checks.\n#![cfg(test)]\n"}),
    ],
)
def test_evidence_decides_in_the_work_tree_and_in_a_commit(repo, kind, path, evidence):
    without = repo.commit("Start", {path: CODE, "src/own.js": APACHE})
    repo.commit("Add the evidence", evidence)
    assert reasons(repo, [path], without) == {path: None}
    assert reasons(repo, [path]) == reasons(repo, [path], "HEAD") == {path: kind}


@pytest.mark.parametrize("condition", ["not(test)", 'any(test, feature = "b")', 'feature = "test"'])
def test_a_rust_module_that_the_product_may_use_is_no_test(folder, condition):
    folder.write({"src/lib.rs": f"#[cfg({condition})]\nmod b;", "src/b.rs": CODE})
    assert reasons(folder, ["src/b.rs"]) == {"src/b.rs": None}


@pytest.mark.parametrize(
    ("kind", "paths"),
    [
        ("test", "a.test-helpers.ts testUtils.ts src/setupTests.js db_test_util.cc a.e2e-spec.ts"),
        ("test", "CartTestHelper.cs lib/spec_helper.rb app/src/androidTest/java/A.java a_test.py"),
        ("test", "Shop.UnitTests/A.cs api-integration-tests/a.js a/__testdata__/a.ts db_test.cc"),
        ("vendored", "vendor/a.go third-party/a.h pip/_vendor/a.py Carthage/Checkouts/a.swift"),
        ("generated", "a.freezed.dart a_pb.rb a.g.cs a.generated.ts"),
        (None, "deps/a.go target/a.rs a/vendor/a.go Pods/a.m ab_tests/a.py"),
    ],
)
def test_what_a_path_alone_says(kind, paths):
    assert {path: kind_by_name(path) for path in paths.split()} == dict.fromkeys(
        paths.split(), kind
    )


NOTICES = [
    "# generated by datamodel-codegen:",
    "# The file was automatically generated by Lark v1.1",
    "// Generated using SwiftGen",
    "/* a.c generated by valac 0.56, the Vala compiler */",
    "// Generated from my grammars/X.g4 by ANTLR 4.9",
    "<?php\nnamespace A;\n// This file is auto-generated.",
    "# Generated by Django 5.1 on 2024-01-01 10:00\nclass Migration: pass",
    "# Generated from Expr.g4 by ANTLR 4.13.1",
    "// Generated from org/shop/Expr.g4 by ANTLR 4.7\npackage org.shop;",
    "// $ANTLR 3.5.2 Expr.g 2020-01-01 10:00:00",
    '"""\nNOTE: This class is auto generated by OpenAPI Generator.\nSee its site.\n"""',
    '"""\n'
    + "    A long description.\n" * 300
    + '    Generated by: https://openapi-generator.tech\n"""',
    "=begin\n#Pets\n\nGenerated by: https://github.com/swagger-api/swagger-codegen.git\n=end",
    "<?php\n/**\n * NOTE: This class is auto generated by the swagger code generator program.\n */",
    'package a;\nimport b.C;\n@jakarta.annotation.Generated(value = "SpringCodegen")',
    "/* Generated By:JavaCC: Do not edit this line. Parser.java */",
    "/* The following code was generated by JFlex 1.6.1 */",
    "/* A Bison parser, made by GNU Bison 3.8.2.  */",
    "/* ANSI-C code produced by gperf version 3.1 */",
    "# Form implementation generated from reading ui file 'main.ui'",
    "// GENERATED CODE - DO NOT MODIFY BY HAND",
    "// automatically generated by the FlatBuffers compiler, do not modify",
    "/* automatically generated by rust-bindgen 0.69.1 */",
    "/**\n * Autogenerated by Avro\n *\n * DO NOT EDIT DIRECTLY\n */",
    "# Generated by the protocol buffer compiler.  DO NOT EDIT!",
    "# File generated from our OpenAPI spec by Stainless. See CONTRIBUTING.md for details.",
    '"use strict";\n// Generated by PEG.js 0.10.0.',
    "# auto-generated by https://example.invalid/colours",
    "/* This file generated automatically from screen.xml by client.py. */",
    "# Generated by tools/make_table.py",
    "/**\n * Copyright Shop\n * @generated SignedSource<<0>>\n */",
    "// This file is automatically @generated by prost-build.",
    "// Generated by our-own-tool v2.\n// Changes will be overwritten.",
    "// DO NOT EDIT: this file is generated.",
    "// Warning! This file is generated by `make api`",
]
REMARKS = [
    "# A PDF file is generated on request; the old one will be overwritten.",
    "// It is generated by the server. Do not modify.",
    "# This module is generated-code aware.",
    '// Package gen writes files that start with "Code generated by gen. DO NOT EDIT."',
    "// This file was generated by create-react-app and has been modified.",
    "# This file was generated by the `rails generate` command. Edit as you like.",
    "# Generated by Django 5.1 on 2024-01-01 10:00\ndef fill_names(apps, editor): pass",
    "# The first part of this file is ours. The other follows\n# ## GENERATED BY stubs.py ##",
    "# Don't modify the caller's list: a new one is generated.",
    "# Do not modify: the keys are generated at start-up.",
    "# Generated tokens are cached. Do not modify them.",
    "# Generated ids are stable. Do not edit.",
    "# This code is generated by the server and sent by text message.",
    '"""Writes a table. Note that although\nthis file is generated, it is committed."""',
    '"""Parser engine for the tables\ngenerated by make_tables.py."""',
    "// Skips each file that holds the `@generated` tag.",
    "// Auto-generated IDs start at one.",
    "# Auto-generated from the title if it is blank.",
    "# Not all values are present in this\n# autogenerated file.",
    "// This file was generated by the scaffolder. Feel free to edit it.",
    "// This file was originally generated by jOOQ, and is now kept by hand.",
    "import lombok.Generated;\n@Generated\nclass A {}",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_a_generators_own_notice_counts(newline):
    def kind(header):
        return kind_by_content("A.java", f"{header}\n{CODE}".replace("\n", newline).encode())

    assert [notice for notice in NOTICES if kind(notice) != "generated"] == []
    assert list(filter(kind, REMARKS)) == []


def test_an_embedded_image_does_not_make_a_script_minified():
    script = f"const logo = 'data:image/png;base64,{'A' * 20_000}';\n" + "show(logo);\n" * 20
    assert kind_by_content("logo.js", script.encode()) is None


def test_a_script_is_known_by_its_first_line_and_a_template_is_named(project, fates):
    project.write({"bin/deploy": f"#!/usr/bin/env python3\n{CODE}", "a.erb": "", "NOTES": CODE})
    found = fates(project)
    assert found.pop("a.erb").startswith("skipped")
    assert found == fates(project, "bin/deploy") == {"bin/deploy": "Python"}
