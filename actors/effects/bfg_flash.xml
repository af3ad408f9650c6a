<Actor extends="effects/flash">
  <MeshRenderComponent Mesh="models/weapons2/bfg/bfg_flash.md3"/>
  <LightRenderComponent Color="#b3ffb366"/>
</Actor>
