<Actor extends="effects/flash">
  <MeshRenderComponent Mesh="models/weapons2/shotgun/shotgun_flash.md3"/>
  <LightRenderComponent Color="#c09040"/>
</Actor>
