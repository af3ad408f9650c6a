<Actor extends="effects/flash">
  <MeshRenderComponent Mesh="models/weapons2/shotgun/shotgun_flash.md3"/>
  <LightRenderComponent Color="#c0904066"/>
</Actor>
