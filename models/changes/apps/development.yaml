# The apps that `same_screen` is fitted on. A step does, in this order: `go` to a path, `type` into fields, `click`,
# `press` a key, `scroll` by pixels, `wait` for seconds, and wait `until` a selector shows. A step that `is` an event
# makes a pair of the screens before and after it. pairs.py lists the events, and which leave the screen the same.
flask-admin:
  viewport: [1000, 420]
  steps:
    - {go: /admin/}
    - {is: page, go: /admin/plant/}
    - {is: menu, click: .nav-tabs .dropdown-toggle, until: .dropdown-menu.show}
    - {is: close, click: input.action-checkbox}
    - {is: content, click: "th a:has-text('Name')"}
    - {is: page, go: /admin/plant/new/}
    - {is: typing, type: {"#name": Yarrow, "#height": "40"}}
    - {is: scroll, scroll: 240}
    - {is: error, click: input.btn-primary, until: "text=is required"}
    - {is: page, type: {"#supplier": Hill Farm}, click: input.btn-primary, until: .alert-success}
    - {is: page, go: "/admin/plant/edit/?id=2"}
    - {is: message, click: "input[name=_continue_editing]", until: .alert-success}
    - {is: page, go: /admin/plant/new/}
    - {go: /admin/plant/}
    - {is: error, go: "/admin/plant/edit/?id=900", until: .alert-danger}
appbuilder:
  viewport: [1000, 560]
  steps:
    - {go: /login/}
    - {is: typing, type: {"#username": robin, "#password": wrong-one}}
    - {is: error, click: "[type=submit]", until: .alert}
    - {is: page, go: /users/add}
    - {is: typing, type: {"#first_name": Robin, "#email": nowhere}}
    - {is: scroll, scroll: 240}
    - {is: error, click: "form [type=submit]", until: "text=is required"}
    - {is: page, go: /roles/add}
    - {is: error, click: "form [type=submit]", until: "text=is required"}
    - {is: page, go: /roles/list/}
    - {is: menu, click: "a.dropdown-toggle:has-text('Security')"}
    - {is: page, go: /users/list/}
    - {is: page, go: /groups/list/}
    - {go: /roles/list/}
    - {is: scroll, scroll: 300}
sqlite-web:
  viewport: [1100, 600]
  steps:
    - {go: /}
    - {is: page, go: /plant/}
    - {is: scroll, scroll: 300}
    - {is: page, go: /plant/content/}
    - {is: page, go: /plant/insert/}
    - {is: error, click: "#content form .btn-primary", until: .alert}
    - {is: page, go: /plant/add-column/}
    - {is: error, click: "#content form .btn-primary", until: .alert}
    - {is: page, go: /plant/add-index/}
    - {is: error, click: "#content form .btn-primary", until: .alert}
    - {is: page, go: /plant/query/}
    - {is: content, click: "#content form .btn-primary", until: "text=Foxglove"}
sqladmin:
  viewport: [1200, 640]
  steps:
    - {go: /admin/vessel/list}
    - {is: toggle, click: "#select-all"}
    - {is: menu, click: "#dropdownMenuButton", until: .dropdown-menu.show}
    - {is: close, press: Escape}
    - {is: dialog, click: "td [data-bs-target='#modal-delete']", until: .modal.show}
    - {is: close, click: ".modal.show >> text=Cancel"}
    - {is: page, go: /admin/vessel/create}
    - {is: typing, type: {"#call_sign": MV22}}
    - {is: error, click: "input[value=Save]", until: "text=is required"}
    - {is: page, go: /admin/vessel/edit/2}
    - {is: toggle, click: "#insured"}
    - {is: error, type: {"#home_port": ""}, click: "input[value=Save]", until: "text=is required"}
    - {is: page, go: /admin/vessel/details/3}
    - {is: dialog, click: "[data-bs-target='#modal-delete']", until: .modal.show}
django:
  viewport: [1280, 720]
  steps:
    - {go: /admin/}
    - {is: typing, type: {"#id_username": admin, "#id_password": wrong-one}}
    - {is: error, click: "[type=submit]", until: .errornote}
    - {is: page, type: {"#id_password": orchard-lamp-41}, click: "[type=submit]", until: "text=Site administration"}
    - {is: page, go: /admin/auth/user/}
    - {is: toggle, click: "#action-toggle"}
    - {is: scroll, scroll: 400}
    - {go: /admin/auth/user/}
    - {is: message, click: "button[name=index]", until: .messagelist}
    - {is: content, type: {"#searchbar": marsh}, press: Enter, until: "text=11 results"}
    - {is: page, go: /admin/auth/group/}
    - {is: page, go: /admin/auth/group/add/}
    - {is: error, click: "[name=_save]", until: .errornote}
    - {is: page, go: /admin/auth/group/2/change/}
    - {is: message, click: "[name=_continue]", until: .messagelist}
    - {is: page, go: /admin/auth/group/2/delete/}
    - {is: page, go: /admin/auth/user/add/}
    - {is: error, type: {"#id_username": "a b"}, click: "[name=_save]", until: .errornote}
    - {is: page, go: /admin/password_change/}
    - {is: page, go: /admin/auth/user/3/change/}
    - {is: scroll, scroll: 350}
    - {is: scroll, scroll: 500}
datasette:
  viewport: [900, 700]
  steps:
    - {go: /}
    - {is: page, go: /survey}
    - {is: typing, click: .CodeMirror, press: x}
    - {is: page, go: /survey/spring}
    - {is: menu, click: "th.col-place svg", until: .dropdown-menu}
    - {is: close, click: h1}
    - {is: scroll, scroll: 200}
    - {is: scroll, scroll: 520}
    - {go: /survey/spring}
    - {is: page, go: /survey/autumn}
    - {is: content, click: "th.col-bird a"}
    - {is: page, go: /survey/autumn/4}
    - {is: page, go: "/survey?sql=select+bird+from+spring"}
    - {is: error, go: "/survey?sql=select+brd+from+spring", until: .message-error}
optuna:
  viewport: [1280, 720]
  steps:
    - {go: /dashboard, until: text=nest-height}
    - {is: dialog, click: "button:has-text('Create')", until: "[role=dialog]"}
    - {is: typing, type: {"[role=dialog] input": nest}}
    - {is: error, type: {"[role=dialog] input": nest-height}, until: ".MuiFormHelperText-root.Mui-error"}
    - {is: close, click: "button:has-text('Cancel')"}
    - {is: menu, click: "[role=combobox]", until: "[role=listbox]"}
    - {is: close, press: Escape}
    - {is: dialog, click: "[aria-label='delete study']", until: "[role=dialog]"}
    - {is: close, click: "[role=dialog] button:has-text('No')"}
    - {is: content, type: {"#search-study": feeder}, wait: 1}
    - {is: page, go: /dashboard/studies/1/trials, until: text=Trial 3}
    - {is: menu, click: "[aria-label=Filter]", until: "[role=menu]"}
    - {is: close, press: Escape}
supervisor:
  viewport: [1000, 640]
  steps:
    - {wait: 3}
    - {go: /, wait: 1}
    - {is: clock, go: /}
    - {is: message, click: "td a:text-is('Stop')", until: .status_msg}
    - {is: message, click: "td a:text-is('Start')", until: "text=started"}
    - {go: /, wait: 1}
    - {is: clock, go: /}
    - {is: page, go: "/tail.html?processname=avocet-camera"}
