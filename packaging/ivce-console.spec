# Packs the tree at %%{tree}, which `cargo xtask package` has already built.
Name: ivce-console
Version: %{app_version}
Release: 1
Summary: Console for fitting Brasil-ID IVC-e tags to trucks
License: MIT
Requires: libayatana-appindicator3.so.1()(64bit), ca-certificates
Recommends: pcsc-lite, opensc

%description
Initialises RFID tags, binds them to vehicles, and signs and queues each
request to the tax back office. It has a window and the command line ivce.

%install
cp -a %{tree}/usr %{buildroot}/

%files
/usr/bin/*
/usr/lib/systemd/user/*
/usr/lib/udev/rules.d/*
/usr/share/applications/*
/usr/share/bash-completion/completions/*
/usr/share/doc/ivce-console
/usr/share/fish/vendor_completions.d/*
/usr/share/icons/hicolor/*/apps/*
/usr/share/man/man1/*
/usr/share/zsh/vendor-completions/*
